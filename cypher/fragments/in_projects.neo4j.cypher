// This memory is in one of the $projects or, if $unassigned, holds everywhere. The first condition
// only lets an index find it: see index/shelve.
// $projects: [string]?
// $unassigned: bool
true [[ AND it.home IN $projects + '' AND (coalesce(it.project, it.project_path, '') IN $projects
       OR ($unassigned AND {{everywhere it}})) ]]
