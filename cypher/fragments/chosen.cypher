// This logged write is one of those asked about.
// $tenant: string?
// $user: string?
// $changes: [string]?
// $conversation: string?
// $mentions: string?
// $source: string?
// $since: time?
// $until: time?
// $is_undone: bool?
// $other_than: [string]?
true [[ AND it.tenant = $tenant AND it.actor = $user ]]
  [[ AND it.change IN $changes ]]
  [[ AND it.conversation = $conversation ]]
  [[ AND it.touched CONTAINS $mentions ]]
  [[ AND it.source = $source ]]
  [[ AND it.at >= $since ]]
  [[ AND it.at < $until ]]
  [[ AND it.undone = $is_undone ]]
  [[ AND NOT it.operation IN $other_than ]]
