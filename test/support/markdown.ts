import { readFileSync } from 'node:fs';

export const shellBlocks = (path) =>
  [...readFileSync(path, 'utf8').matchAll(/```sh\n([^]*?)```/g)].map(([, block]) => block);
