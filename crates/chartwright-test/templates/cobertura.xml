<?xml version="1.0" encoding="UTF-8"?>
<coverage line-rate="{{ lines.rate }}" branch-rate="{{ branches.rate }}" lines-covered="{{ lines.reached }}" lines-valid="{{ lines.total }}" branches-covered="{{ branches.reached }}" branches-valid="{{ branches.total }}" complexity="0" version="chartwright {{ version }}" timestamp="{{ timestamp }}">
  <sources>
    <source>.</source>
  </sources>
  <packages>
    <package name="templates" line-rate="{{ lines.rate }}" branch-rate="{{ branches.rate }}" complexity="0">
      <classes>
        {% for file in files %}
        <class name="{{ file.path }}" filename="{{ file.path }}" line-rate="{{ file.lines.rate }}" branch-rate="{{ file.branches.rate }}" complexity="0">
          <methods/>
          <lines>
            {% for line in file.source if line.state %}
            {% if line.branches %}
            <line number="{{ line.number }}" hits="{{ line.hits }}" branch="true" condition-coverage="{{ line.branches.reached * 100 // line.branches.total }}% ({{ line.branches.reached }}/{{ line.branches.total }})"/>
            {% else %}
            <line number="{{ line.number }}" hits="{{ line.hits }}" branch="false"/>
            {% endif %}
            {% endfor %}
          </lines>
        </class>
        {% endfor %}
      </classes>
    </package>
  </packages>
</coverage>
