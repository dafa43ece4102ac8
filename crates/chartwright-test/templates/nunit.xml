{% set results = {"passed": "Success", "skipped": "Ignored", "failed": "Failure", "errored": "Error"} %}
<test-results name="chartwright" total="{{ all.total }}" errors="{{ all.errored }}" failures="{{ all.failed }}" not-run="{{ all.skipped }}" inconclusive="0" ignored="{{ all.skipped }}" skipped="0" invalid="0" date="{{ date }}" time="{{ clock }}">
  <environment nunit-version="2.5" clr-version="" os-version="" platform="{{ platform }}" cwd="" machine-name="" user="" user-domain=""/>
  <culture-info current-culture="en-US" current-uiculture="en-US"/>
  {% for suite in suites %}
  {% set outcome = "failed" if suite.all.failed or suite.all.errored else "passed" if suite.all.passed else "skipped" %}
  <test-suite type="TestFixture" name="{{ suite.name }}" description="{{ suite.file }}" executed="{{ "False" if outcome == "skipped" else "True" }}" result="{{ results[outcome] }}" success="{{ "False" if outcome == "failed" else "True" }}" time="{{ suite.all.seconds }}">
    <results>
      {% for job in suite.jobs %}
      <test-case name="{{ job.name }}" description="{{ suite.name }}" executed="{{ "False" if job.outcome == "skipped" else "True" }}" result="{{ results[job.outcome] }}" success="{{ "True" if job.outcome in ["passed", "skipped"] else "False" }}" time="{{ job.seconds }}">
        {% if job.outcome == "skipped" %}
        <reason>
          <message>{{ job.explanation }}</message>
        </reason>
        {% elif job.outcome != "passed" %}
        <failure>
          <message>{{ job.explanation }}</message>
          <stack-trace/>
        </failure>
        {% endif %}
      </test-case>
      {% endfor %}
    </results>
  </test-suite>
  {% endfor %}
</test-results>
