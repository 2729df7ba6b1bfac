import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';

// BullMQ's lowest priority. Past it, jobs run in the order they came until the queue is next empty.
const LAST_TURN = 2 ** 21 - 1;

// BullMQ scores a waiting job as its priority times 2^32, plus a counter.
const TAKE_TURNS = `
  local waiting, turns, jobPrefix = KEYS[1], KEYS[2], KEYS[3]
  local head = redis.call('ZRANGE', waiting, 0, 0, 'WITHSCORES')[2]
  if not head then redis.call('DEL', turns) end
  local current = head and math.floor(tonumber(head) / 2^32) or 1
  local given = {}
  for i = 1, #ARGV, 2 do
    local turn = 0
    if redis.call('EXISTS', jobPrefix .. ARGV[i + 1]) == 0 then
      turn = math.min(math.max((tonumber(redis.call('HGET', turns, ARGV[i])) or 0) + 1, current), ${LAST_TURN})
      redis.call('HSET', turns, ARGV[i], turn)
    end
    given[#given + 1] = turn
  end
  return given`;

/**
 * Fair queuing. A job's priority is its organization's next turn, and no earlier than the turn being served. So
 * organizations alternate, and one that was idle goes ahead of another's backlog. A job that is already there gets 0.
 */
export async function takeTurns(
  redis: Redis,
  queue: Queue,
  jobs: { organizationId: string; id: string }[],
): Promise<number[]> {
  const keys = ['prioritized', 'turns', ''].map((name) => queue.toKey(name));
  const values = jobs.flatMap(({ organizationId, id }) => [organizationId, id]);
  return (await redis.eval(TAKE_TURNS, keys.length, ...keys, ...values)) as number[];
}
