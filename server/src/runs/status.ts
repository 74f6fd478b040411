import type { RunStatus } from './schemas.ts';

export const isUnderWay = ({ status }: { status: RunStatus }): boolean => status === 'queued' || status === 'running';
