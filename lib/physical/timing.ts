import { isPerWindow } from '../tree/event-time.js';
import type { Plan } from '../tree/plan.js';
import { isLive } from './windows.js';

/** Whether a node gives nothing until its input has ended. */
export function waits(plan: Plan): boolean {
  if (isPerWindow(plan)) return false;
  if (plan.kind === 'aggregate') return !plan.watermark;
  return plan.kind === 'sort' || (plan.kind === 'window' && !isLive(plan));
}

/** When a node's rows come out, in words. */
export function timingOf(plan: Plan): string {
  if (waits(plan)) return 'waits for the end';
  if (plan.kind === 'distinct' && plan.watermark) return 'streams, and forgets keys behind the watermark';
  if (plan.kind === 'aggregate' || isPerWindow(plan)) return 'streams as each window closes';
  if (plan.kind === 'with') return 'waits for its first side, then streams its second';
  return plan.kind === 'join' ? 'waits for its second side, then streams its first' : 'streams';
}
