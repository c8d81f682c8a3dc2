// This memory passes the filter of a recall or a search.
// $memory_types: [string]?
// $projects: [string]?
// $folder: string?
// $tags: [string]?
// $min_importance: float?
// $languages: [string]?
// $frameworks: [string]?
// $min_confidence: float?
// $min_effectiveness: float?
// $created_after: time?
// $created_before: time?
// $valid_after: time?
// $valid_before: time?
// $ids_among: [string]?
// $is_captured: bool?
{{existed it}}
  [[ AND it.type IN $memory_types ]]
  [[ AND (coalesce(it.project, it.project_path) IN $projects [[ OR it.project_path = $folder ]]) ]]
  [[ AND (it.id IS NULL OR any(tag IN $tags WHERE tag IN it.tags)) ]]
  [[ AND it.importance >= $min_importance ]]
  [[ AND (it.id IS NULL OR any(name IN $languages WHERE name IN it.languages)) ]]
  [[ AND (it.id IS NULL OR any(name IN $frameworks WHERE name IN it.frameworks)) ]]
  [[ AND it.confidence >= $min_confidence ]]
  [[ AND it.effectiveness >= $min_effectiveness ]]
  [[ AND it.created_at >= $created_after ]]
  [[ AND it.created_at <= $created_before ]]
  [[ AND it.valid_from >= $valid_after ]]
  [[ AND it.valid_from <= $valid_before ]]
  [[ AND it.id IN $ids_among ]]
  [[ AND {{in_scope it}} ]]
  [[ AND {{capture_is it}} = $is_captured ]]
