/**
 * Who may call each route, written from the documented scopes and roles. `who` gives the callers that get through,
 * and `routes` a line for each path: its methods, then the path.
 */
const EVERYONE_WITH_A_KEY = ['feedback', 'ingest', 'developer', 'release', 'admin'];
const READERS = ['developer', 'release', 'admin', 'a viewer', 'a reviewer', 'an admin'];
const EDITORS = ['developer', 'release', 'admin', 'a reviewer', 'an admin'];

const TABLE = [
  {
    who: 'anyone',
    routes: `
      GET,POST,DELETE /api/session
      GET /api/sign-in-methods
      GET /api/oidc-start
      GET /api/oidc-callback
      POST /api/invitation-preview
      POST /api/join
      POST /api/password-reset`,
  },
  // Only the signature in its address opens it.
  { who: [], routes: 'PUT /api/public/uploads' },
  {
    who: [...EVERYONE_WITH_A_KEY, 'a reviewer', 'an admin'],
    routes: `
      POST /api/feedback
      POST /api/public/ingestion
      POST /api/public/scores`,
  },
  {
    who: ['ingest', ...EDITORS],
    routes: `
      POST /api/traces
      POST /v1/traces
      POST /v1/logs
      POST /v1/metrics
      POST /api/public/otel/v1/traces
      POST /api/public/media
      PATCH /api/public/media/{mediaId}
      GET /api/public/projects`,
  },
  {
    who: ['ingest', ...READERS],
    routes: `
      GET /api/prompts
      GET /api/prompts/{name}/versions
      GET /api/prompts/{name}/versions/{version}
      GET /api/prompts/{name}/labels
      GET /api/prompts/{name}/labels/{label}`,
  },
  {
    who: READERS,
    routes: `
      GET /metrics
      GET /api/overview
      GET /api/traces
      GET /api/traces/{traceId}
      GET /api/traces/{traceId}/spans/{spanId}
      GET /api/traces/{traceId}/checks
      GET /api/trace-export
      GET /api/random-traces
      GET /api/metrics
      GET /api/text-index
      GET /api/features
      GET /api/version-comparison
      GET /api/sessions
      GET /api/sessions/{sessionId}
      GET /api/sessions/{sessionId}/turns
      GET /api/sessions/{sessionId}/feedback
      GET /api/users
      GET /api/users/{userId}
      GET /api/review
      GET /api/review-count
      GET /api/review-samples
      GET /api/review/{traceId}/draft
      GET /api/datasets
      GET /api/datasets/{name}
      GET /api/datasets/{name}/health
      GET /api/datasets/{name}/wear
      GET /api/datasets/{name}/export
      GET /api/datasets/{name}/cases
      GET /api/datasets/{name}/cases/{caseId}
      GET /api/datasets/{name}/cases/{caseId}/history
      GET /api/prompts/{name}/diff
      GET /api/prompts/{name}/label-history
      GET /api/playground/source
      GET /api/runs
      GET /api/runs/{id}
      GET /api/runs/{id}/cases
      GET /api/runs/{id}/results
      GET /api/run-comparison
      GET /api/spending
      GET /api/schedules
      GET /api/release-checks
      GET /api/release-checks/{id}
      GET /api/release-checks/{id}/results
      GET /api/baselines
      GET /api/baselines/{id}
      GET /api/baselines/{id}/results
      GET /api/judges
      GET /api/judges/{name}
      GET /api/judges/{name}/versions
      GET /api/judges/{name}/agreement
      GET /api/judges/{name}/disagreements
      GET /api/judges/{name}/labels
      GET /api/judges/{name}/label-export
      GET /api/pairwise
      GET /api/pairwise/{id}
      GET /api/pairwise/{id}/results
      GET /api/monitors
      GET /api/monitors/{feature}
      GET /api/monitors/{feature}/report
      GET /api/alerts
      GET /api/alerts/summary
      GET /api/alerts/{id}
      GET /api/settings
      GET /api/providers
      GET /api/endpoints`,
  },
  // These change only what is the caller's own.
  {
    who: READERS,
    routes: `
      PUT /api/password
      PUT /api/datasets/{name}/cases/{caseId}/read
      PUT,DELETE /api/watches/{subject}`,
  },
  {
    who: EDITORS,
    routes: `
      POST /api/review-claims
      PUT,DELETE /api/review/{traceId}/claim
      POST /api/review/{traceId}/dismiss
      POST /api/review/{traceId}/reopen
      POST /api/review/{traceId}/rubric
      POST /api/review/{traceId}/trial
      POST /api/review/{traceId}/promote
      POST /api/review/{traceId}/undo
      PUT /api/datasets/{name}
      POST,PATCH /api/datasets/{name}/cases
      PATCH,DELETE /api/datasets/{name}/cases/{caseId}
      POST /api/datasets/{name}/import-previews
      POST /api/datasets/{name}/imports
      PUT,DELETE /api/datasets/{name}/pinned-run
      POST /api/prompts/{name}/versions
      PUT,DELETE /api/prompts/{name}/labels/{label}
      POST /api/playground/trials
      POST /api/runs
      POST /api/run-estimates
      POST /api/run-uploads
      POST /api/runs/{id}/claims
      POST /api/runs/{id}/answers
      POST /api/runs/{id}/cancel
      POST /api/runs/{id}/resume
      POST /api/runs/{id}/regrade
      PUT,DELETE /api/schedules/{name}
      POST /api/schedules/{name}/runs
      PUT /api/judges/{name}
      POST /api/judges/{name}/calibrations
      POST /api/judges/{name}/labels
      POST /api/judges/{name}/label-imports
      POST /api/label-queue/next
      PUT /api/labels/{id}
      POST /api/pairwise
      POST /api/pairwise/{id}/cancel
      POST /api/pairwise/{id}/resume
      PUT,DELETE /api/monitors/{feature}
      POST /api/alerts/check
      POST /api/alerts/{id}/dismiss
      POST /api/alerts/{id}/reopen`,
  },
  {
    who: ['release', 'admin', 'an admin'],
    routes: `
      POST /api/release-checks
      POST /api/release-check-estimates
      POST /api/release-checks/{id}/claims
      POST /api/release-checks/{id}/answers
      POST /api/release-checks/{id}/cancel
      POST /api/baselines
      POST /api/baseline-estimates
      POST /api/baselines/{id}/claims
      POST /api/baselines/{id}/answers
      POST /api/baselines/{id}/cancel`,
  },
  {
    who: ['admin', 'an admin'],
    routes: `
      POST /api/projects
      PATCH /api/project
      GET,POST /api/keys
      DELETE /api/keys/{id}
      GET /api/members
      PATCH,DELETE /api/members/{id}
      POST /api/members/{id}/reset-link
      GET,POST /api/invitations
      DELETE /api/invitations/{id}
      GET /api/audit-log
      PATCH /api/settings
      POST /api/settings/redaction-trial
      PUT,DELETE /api/providers/{name}
      PUT,DELETE /api/endpoints/{name}
      GET,POST /api/webhooks
      GET,PATCH,DELETE /api/webhooks/{id}
      POST /api/webhooks/{id}/secret
      POST /api/webhooks/{id}/test
      GET /api/webhooks/{id}/deliveries
      POST /api/webhooks/{id}/deliveries/{deliveryId}/redeliver
      DELETE /api/traces/{traceId}
      DELETE /api/users/{userId}
      DELETE /api/labels/{id}
      POST /api/datasets/{name}/retirements
      POST /api/release-checks/{id}/override
      POST /api/release-checks/{id}/unseal`,
  },
];

/** From `GET /api/runs/{id}` to those who may call it. */
export const RIGHTS = Object.fromEntries(
  TABLE.flatMap(({ who, routes }) =>
    routes
      .trim()
      .split(/\n\s*/)
      .flatMap((line) => {
        const [methods, path] = line.split(' ');
        return methods.split(',').map((method) => [`${method} ${path}`, who]);
      }),
  ),
);

/** The same keys, to the operations of the server's OpenAPI document. */
export async function operationsOf(api) {
  const { paths } = await api.get('/api/openapi.json');
  return Object.fromEntries(
    Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => [`${method.toUpperCase()} ${path}`, operation]),
    ),
  );
}
