# Model-labelled cases that are planted in the hooks' set. The review was not tuned on them.
shop:
- {id: planted-1, type: general, twin_of: pii, title: Keep customer details out of log lines, content: "Logs are shipped to an outside vendor, so write only the customer id. No emails, names or addresses."}
- {id: planted-2, type: general, twin_of: task-args, title: Do not hand model instances to background jobs, content: A Celery task should receive the primary key and fetch the object itself.}
- {id: planted-3, type: decision, should_replace: cursor, title: List endpoints are paged by page number, content: "The mobile team needs to jump to a page, so API lists take ?page= and return 25 rows."}
- {id: planted-4, type: decision, should_replace: guest-cart, title: Quantities are summed when carts are merged, content: When a guest logs in we add the quantities of the guest cart to those of the saved cart.}
- {id: planted-5, type: fix, should_solve: spam, title: Publish a strict DMARC record, content: Set p=quarantine and aligned the return path. Outlook delivers our confirmation mail to the inbox again.}
- {id: planted-6, type: command, twin_of: rollback, title: Going back to the previous version, content: Run ops/rollback.sh to serve the last image again. Migrations stay applied.}
relay:
- {id: planted-1, type: general, twin_of: liveness, title: Keep Kafka out of /healthz, content: A broker outage must not restart the pods. Check dependencies in the readiness endpoint only.}
- {id: planted-2, type: general, twin_of: ssrf, title: Call customer URLs through safehttp, content: It refuses internal IP addresses and does not follow redirects. That is our SSRF protection.}
- {id: planted-3, type: decision, should_replace: limit, title: The rate limit is 2000 events a second, content: Tenants get 429 above 2000 events a second.}
- {id: planted-4, type: general, should_replace: retention, title: Keep delivery attempts for a quarter, content: Compliance wants 90 days of delivery logs before partitions are dropped.}
- {id: planted-5, type: fix, should_solve: goleak, title: Select on ctx.Done when flushing, content: batcher.flush no longer blocks for ever on its channel after a cancel and the goroutine count stays flat.}
- {id: planted-6, type: solution, twin_of: grpc-balance-fix, title: Use a headless service, content: With round_robin on the client the gRPC calls are spread over all pods.}
dashboard:
- {id: planted-1, type: general, twin_of: barrels, title: Import modules directly, content: Do not add an index.ts that re-exports its folder. Those gave us circular imports and slow HMR.}
- {id: planted-2, type: general, twin_of: url-state, title: A view can be shared by its link, content: Filters and the date range live in the query string through useUrlState.}
- {id: planted-3, type: decision, should_replace: forms, title: Forms are built with Formik, content: Validate form fields with Yup schemas.}
- {id: planted-4, type: decision, should_replace: budget, title: The bundle budget is 300 kB, content: CI fails when the gzipped entry bundle passes 300 kB.}
- {id: planted-5, type: decision, should_replace: echarts, title: Draw charts with uPlot, content: New charts use uPlot through the Chart wrapper because it is a tenth of the size.}
- {id: planted-6, type: general, twin_of: date-fns, title: Do not add Moment or dayjs, content: Use date-fns for all date handling. The linter rejects the others.}
