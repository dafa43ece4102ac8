<testExecutions version="1">
  {% for suite in suites %}
  <file path="{{ suite.file }}">
    {% for job in suite.jobs %}
    <testCase name="{{ job.name }}" duration="{{ job.milliseconds }}">
      {% if job.outcome == "failed" %}
      <failure message="Failed">{{ job.explanation }}</failure>
      {% elif job.outcome == "errored" %}
      <error message="Error">{{ job.explanation }}</error>
      {% elif job.outcome == "skipped" %}
      <skipped message="{{ job.explanation }}"/>
      {% endif %}
    </testCase>
    {% endfor %}
  </file>
  {% endfor %}
</testExecutions>
