// This memory passes the filters that a person has chosen. A $source is a kind or a name.
// Among the $projects, an empty name stands for having none. Only tasks, problems and errors are
// $solved or not.
// The memory must be named m, and this must end its WHERE.
// $ids_among: [string]?
// $words: [string]?
// $projects: [string]?
// $memory_types: [string]?
// $tags: [string]?
// $all_tags: [string]?
// $source: string?
// $scope: string?
// $pinned: bool?
// $has_files: bool?
// $since: time?
// $until: time?
// $state: string?
// $solved: bool?
{{adopted it}} AND {{existed it}}
  [[ AND it.id IN $ids_among ]]
  [[ AND coalesce(it.project, '') IN $projects ]]
  [[ AND it.type IN $memory_types ]]
  [[ AND (it.id IS NULL OR any(tag IN $tags WHERE tag IN it.tags)) ]]
  [[ AND (it.id IS NULL OR all(tag IN $all_tags WHERE tag IN it.tags)) ]]
  [[ AND (coalesce(it.source_kind, 'none') = $source OR it.source_name = $source) ]]
  [[ AND coalesce(it.scope, 'project') = $scope ]]
  [[ AND coalesce(it.pinned, false) = $pinned ]]
  [[ AND (size(it.files_involved) > 0) = $has_files ]]
  [[ AND it.created_at >= $since ]]
  [[ AND it.created_at < $until ]]
[[ {{with_paths}}
   WHERE m.id IS NULL OR paths IS NULL OR all(word IN $words WHERE {{has_word m}}) ]]
[[ WITH m WHERE m.type IN ['task', 'problem', 'error']
   OPTIONAL MATCH (m)<-[solving:SOLVES|ADDRESSES]-(fix:Memory)
   WHERE {{link_is_current solving}} AND {{visible fix}}
   WITH m, count(solving) AS fixes WHERE (fixes > 0) = $solved ]]
[[ {{with_state}} WHERE state = $state ]]
