import type { OidcRefusal } from '../../../server/src/access/schemas.ts';

export const REFUSALS = new Map(
  Object.entries({
    failed: "Single sign-on failed. Try again. If it keeps failing, the server's log has the cause.",
    denied: 'The sign-in was cancelled, or your provider did not allow it.',
    expired: 'This sign-in took too long, or began in another tab or browser. Try again.',
    unverified: 'Your provider has not verified your email address. Verify it there, and try again.',
    'not-invited': 'Your email address has not been invited to a project. Ask an admin to invite it.',
    'address-taken':
      'Your email address belongs to an earlier account. Ask an admin to remove that member and invite you.',
  } satisfies Record<OidcRefusal, string>),
);
