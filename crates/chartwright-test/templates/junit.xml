<testsuites tests="{{ all.total }}" failures="{{ all.failed }}" errors="{{ all.errored }}" time="{{ all.seconds }}">
  {% for suite in suites %}
  <testsuite id="{{ loop.index0 }}" name="{{ suite.name }}" package="{{ suite.chart }}" file="{{ suite.file }}" tests="{{ suite.all.total }}" failures="{{ suite.all.failed }}" errors="{{ suite.all.errored }}" skipped="{{ suite.all.skipped }}" time="{{ suite.all.seconds }}" timestamp="{{ date }}T{{ clock }}">
    {% for job in suite.jobs %}
    <testcase name="{{ job.name }}" classname="{{ suite.name }}" time="{{ job.seconds }}">
      {% if job.outcome == "failed" %}
      <failure message="Failed" type="assertion">{{ job.explanation }}</failure>
      {% elif job.outcome == "errored" %}
      <error message="Error" type="execution">{{ job.explanation }}</error>
      {% elif job.outcome == "skipped" %}
      <skipped message="{{ job.explanation }}"/>
      {% endif %}
    </testcase>
    {% endfor %}
  </testsuite>
  {% endfor %}
</testsuites>
