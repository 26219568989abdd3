// Unlike a real broker, the mock refuses a member whose SyncGroup request comes after the leader's, and
// KafkaJS takes that as fatal. So the leader gives the others time, and one that is still late joins again.
import { setTimeout as sleep } from 'node:timers/promises';
import Broker from 'kafkajs/src/broker/index.js';

const HEAD_START_MS = 300;

const { syncGroup } = Broker.prototype;
Broker.prototype.syncGroup = async function (request) {
  const leadsOthers = request.groupAssignment.length > 1;
  if (leadsOthers) await sleep(HEAD_START_MS);
  try {
    return await syncGroup.call(this, request);
  } catch (error) {
    if (error.type === 'INVALID_REQUEST') error.type = 'REBALANCE_IN_PROGRESS';
    throw error;
  }
};
