import 'fastify';
import type { Principal } from '../access/principal.ts';
import type { Permission } from '../access/schemas.ts';

declare module 'fastify' {
  interface FastifyRequest {
    principal: Principal;
    /** After inflating. */
    bodyBytes: number;
  }

  interface FastifyContextConfig {
    /** Every API route declares one. A list is met by any of its entries. */
    permission?: Permission | readonly Permission[] | 'public';
  }
}
