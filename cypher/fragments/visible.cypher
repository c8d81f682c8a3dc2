// The caller may see this memory, entry or event. An audience, such as acme/team/payments, is a
// part of a circle, such as acme/team, and a credential lists some of either. Null sees everything.
// $sees: [string]?
true [[ AND (it.audience IN $sees OR it.circle IN $sees) ]]
