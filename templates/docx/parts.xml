<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% set kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships" %}
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="styles" Type="{{ kinds }}/styles" Target="styles.xml"/>
<Relationship Id="settings" Type="{{ kinds }}/settings" Target="settings.xml"/>
{% for number in range(1, footers + 1) %}
<Relationship Id="footer{{ number }}" Type="{{ kinds }}/footer" Target="footer{{ number }}.xml"/>
{% endfor %}
{% for name in images %}
<Relationship Id="{{ name }}" Type="{{ kinds }}/image" Target="media/{{ name }}"/>
{% endfor %}
</Relationships>
