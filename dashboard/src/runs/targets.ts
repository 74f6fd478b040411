export { describeTarget } from '../../../server/src/runs/describe-target.ts';
