// This memory holds in every project: it has none, or it has the user scope.
(it.project IS NULL OR coalesce(it.scope, '') = 'user')
