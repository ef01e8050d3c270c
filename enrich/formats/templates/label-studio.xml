{% macro control(question) %}
<Header value="{{ literal(questions.wording(question.text, question.help)) }}" size="5"/>
{% set required = "false" if question.may_skip else "true" %}
{% if question.type == "text" %}
<TextArea name="{{ question.id }}" toName="{{ TEXT }}" rows="2" maxSubmissions="1" editable="true" required="{{ required }}"/>
{% elif question.type == "words" %}
<Labels name="{{ question.id }}" toName="{{ TEXT }}">
{% for option in questions.span_options(question) %}
  <Label value="{{ literal(option.label if question.options and option.label else option.id) }}" alias="{{ option.id }}" background="#f59e0b"/>
{% endfor %}
</Labels>
{% else %}
<Choices name="{{ question.id }}" toName="{{ TEXT }}" choice="{{ 'multiple' if question.type == 'multiple' else 'single-radio' }}" required="{{ required }}">
{% for option in question.options %}
  <Choice value="{{ literal(questions.wording(option.shown, option.help)) }}" alias="{{ option.id }}"/>
{% endfor %}
</Choices>
{% endif %}
{% endmacro %}
<View>
  <Style>
    .post { margin: 0.75em 0; padding: 0.75em; border: 1px solid #8886; border-radius: 6px; white-space: pre-wrap; }
    .post .htx-highlight { text-decoration: underline 2px; text-underline-offset: 0.2em; }
    .glossary dl, .glossary details { margin: 0.5em 0; }
    .glossary dd { margin: 0; }
    .glossary .credit { display: block; opacity: 0.75; }
  </Style>
{% if asked.instructions %}
  <Header value="{{ literal(asked.instructions) }}" style="font-size: 1em; font-weight: normal"/>
{% endif %}
  <View style="display: none">
    <Labels name="{{ SPANS }}" toName="{{ TEXT }}">
      <Label value="{{ GLOSSED }}" background="#3b82f6" hotkey="ctrl+alt+shift+g"/>
    </Labels>
  </View>
  <View className="post"><Text name="{{ TEXT }}" value="$text"/></View>
  <HyperText name="glossator-context" value="$context_html" inline="true" selectionEnabled="false"/>
  <View className="glossary">
    <HyperText name="glossator-glossary" value="$gloss_html" inline="true" selectionEnabled="false" clickableLinks="true"/>
  </View>
{% for question in asked.questions %}
{% set conditions = questions.conditions(question, asked) | list %}
{% for earlier, any_of in conditions %}
  <View visibleWhen="choice-selected" whenTagName="{{ earlier.id }}" whenChoiceValue="{{ any_of | join(',') }}">
{% endfor %}
{{ control(question) | trim | indent(4 if conditions else 2, true) }}
{% for _ in conditions %}
  </View>
{% endfor %}
{% endfor %}
</View>
