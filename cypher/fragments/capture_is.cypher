// Whether this memory is captured, for comparing with true or false.
{{captured it}}
