<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{{ quiz }}_manifest" xmlns="http://www.imsglobal.org/xsd/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="{{ quiz }}" type="imsqti_xmlv1p2">
<file href="{{ quiz }}/{{ quiz }}.xml"/>
<dependency identifierref="{{ quiz }}_settings"/>
</resource>
<resource identifier="{{ quiz }}_settings" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="{{ quiz }}/assessment_meta.xml">
<file href="{{ quiz }}/assessment_meta.xml"/>
</resource>
{% for path in images %}
<resource identifier="{{ quiz }}_image{{ loop.index }}" type="webcontent" href="{{ path }}"><file href="{{ path }}"/></resource>
{% endfor %}
</resources>
</manifest>
