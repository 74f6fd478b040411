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
    /** A browser opens it as a link, which cannot carry a header, so `?project=` names the project. */
    download?: boolean;
    /** It takes protobuf too, and answers failures in the form that OTLP gives. */
    otlp?: boolean;
  }
}
