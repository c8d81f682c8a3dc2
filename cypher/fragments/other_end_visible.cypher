// An event about a link also has the audience of the link's second end.
// $sees: [string]?
true [[ AND (it.other_audience IN $sees OR it.other_circle IN $sees) ]]
