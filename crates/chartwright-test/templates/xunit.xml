{% set results = {"passed": "Pass", "skipped": "Skip", "failed": "Fail", "errored": "Fail"} %}
<assemblies>
  {% for suite in suites %}
  {% set failed = suite.all.failed + suite.all.errored %}
  <assembly name="{{ suite.file }}" test-framework="chartwright {{ version }}" environment="{{ platform }}" run-date="{{ date }}" run-time="{{ clock }}" time="{{ suite.all.seconds }}" total="{{ suite.all.total }}" passed="{{ suite.all.passed }}" failed="{{ failed }}" skipped="{{ suite.all.skipped }}" errors="0">
    <errors/>
    <collection name="{{ suite.name }}" time="{{ suite.all.seconds }}" total="{{ suite.all.total }}" passed="{{ suite.all.passed }}" failed="{{ failed }}" skipped="{{ suite.all.skipped }}">
      {% for job in suite.jobs %}
      <test name="{{ job.name }}" type="{{ suite.name }}" method="{{ job.name }}" time="{{ job.seconds }}" result="{{ results[job.outcome] }}">
        {% if job.outcome == "skipped" %}
        <reason>{{ job.explanation }}</reason>
        {% elif job.outcome != "passed" %}
        <failure exception-type="{{ "assertion" if job.outcome == "failed" else "execution" }}">
          <message>{{ job.explanation }}</message>
        </failure>
        {% endif %}
      </test>
      {% endfor %}
    </collection>
  </assembly>
  {% endfor %}
</assemblies>
