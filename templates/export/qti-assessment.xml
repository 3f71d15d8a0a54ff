<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html) %}<material><mattext texttype="text/html">{{ html }}</mattext></material>{% endmacro %}
{% macro field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
{% macro show(name) %}<displayfeedback feedbacktype="Response" linkrefid="{{ name }}_fb"/>{% endmacro %}
{% macro feedback(name, html) %}<itemfeedback ident="{{ name }}_fb"><flow_mat>{{ material(html) }}</flow_mat></itemfeedback>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ quiz }}" title="{{ title }}">
<section ident="root_section">
{% for group in groups %}
<section ident="{{ group.id }}" title="{{ group.name }}">
<selection_ordering><selection><selection_number>1</selection_number><selection_extension><points_per_item>{{ group.points }}</points_per_item></selection_extension></selection></selection_ordering>
{% for item in group.items %}
<item ident="{{ item.id }}" title="{{ item.name }}">
<itemmetadata><qtimetadata>
{{ field("question_type", "multiple_choice_question" if item.choices else "numerical_question") }}
{{ field("points_possible", group.points) }}
</qtimetadata></itemmetadata>
<presentation>
{{ material(item.stem) }}
{% if item.choices %}
<response_lid ident="response1" rcardinality="Single"><render_choice shuffle="No">
{% for choice in item.choices %}
<response_label ident="a{{ loop.index }}">{{ material(choice.text) }}</response_label>
{% endfor %}
</render_choice></response_lid>
{% else %}
<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
{% endif %}
</presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
{# Canvas knows a kind of feedback by its name, and gives an option the weight of its last condition. #}
<respcondition continue="Yes"><conditionvar><other/></conditionvar>{{ show("general") }}</respcondition>
{% for choice in item.choices %}
{% if choice.feedback %}
<respcondition continue="Yes"><conditionvar><varequal respident="response1">a{{ loop.index }}</varequal></conditionvar>{{ show("a" ~ loop.index) }}</respcondition>
{% endif %}
{% endfor %}
<respcondition continue="No"><conditionvar>
{% for choice in item.choices %}
{% if choice.correct %}
<varequal respident="response1">a{{ loop.index }}</varequal>
{% endif %}
{% else %}
<or><varequal respident="response1">{{ item.accepted.key }}</varequal><and><vargte respident="response1">{{ item.accepted.low }}</vargte><varlte respident="response1">{{ item.accepted.high }}</varlte></and></or>
{% endfor %}
</conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>
{% if item.if_wrong %}
<respcondition continue="Yes"><conditionvar><other/></conditionvar>{{ show("general_incorrect") }}</respcondition>
{% endif %}
</resprocessing>
{{ feedback("general", item.solution) }}
{% if item.if_wrong %}
{{ feedback("general_incorrect", item.if_wrong) }}
{% endif %}
{% for choice in item.choices %}
{% if choice.feedback %}
{{ feedback("a" ~ loop.index, choice.feedback) }}
{% endif %}
{% endfor %}
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
