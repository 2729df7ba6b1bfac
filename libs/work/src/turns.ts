import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Job } from './jobs';

// BullMQ's lowest priority. Past it, jobs run in the order they came until the queue is next empty.
const LAST_TURN = 2 ** 21 - 1;

// BullMQ scores a waiting job as its priority times 2^32, plus a counter.
const CURRENT_TURN = `
  local waiting, turns, passed = KEYS[1], KEYS[2], KEYS[3]
  local head = redis.call('ZRANGE', waiting, 0, 0, 'WITHSCORES')[2]
  local current = head and math.floor(tonumber(head) / 2^32) or 1`;

const TAKE_TURNS = `${CURRENT_TURN}
  local active, stalled, jobPrefix = KEYS[4], KEYS[5], KEYS[6]
  if not head then redis.call('DEL', turns, passed) end
  local function isThere(id)
    if redis.call('EXISTS', jobPrefix .. id) == 0 then return false end
    if redis.call('ZSCORE', waiting, id) or redis.call('LPOS', active, id) or redis.call('LPOS', stalled, id) then return true end
    -- A full server evicted the list and kept the job, which would block its id for good.
    redis.call('DEL', jobPrefix .. id)
    return false
  end
  local given = {}
  for i = 1, #ARGV, 2 do
    local turn = 0
    if not isThere(ARGV[i + 1]) then
      turn = math.min(math.max((tonumber(redis.call('HGET', turns, ARGV[i])) or 0) + 1, current), ${LAST_TURN})
      redis.call('HSET', turns, ARGV[i], turn)
    end
    given[#given + 1] = turn
  end
  return given`;

// `passed` holds the turn up to which each organization was served out of order, so no search passes a backlog twice.
const FIND_NEXT = `${CURRENT_TURN}
  if not head then return false end
  local skipped = {}
  for _, organization in ipairs(ARGV) do skipped[organization] = true end
  local lasts, best, bestTurn, bestOf = redis.call('HGETALL', turns), false, math.huge, nil
  for i = 1, #lasts, 2 do
    local organization, last = lasts[i], tonumber(lasts[i + 1])
    if not skipped[organization] and last >= current then
      local from = math.max(current, tonumber(redis.call('HGET', passed, organization)) or 0)
      local jobs = from < bestTurn and redis.call('ZRANGEBYSCORE', waiting,
        string.format('%.0f', from * 2^32), string.format('(%.0f', (last + 1) * 2^32), 'WITHSCORES', 'LIMIT', 0, 1000) or {}
      for j = 1, #jobs, 2 do
        if string.sub(jobs[j], 1, #organization) == organization then
          local turn = math.floor(tonumber(jobs[j + 1]) / 2^32)
          if turn < bestTurn then best, bestTurn, bestOf = jobs[j], turn, organization end
          break
        end
      end
    end
  end
  if best then redis.call('HSET', passed, bestOf, bestTurn) end
  return best`;

const keysOf = (queue: Queue) =>
  ['prioritized', 'turns', 'passed', 'active', 'wait', ''].map((name) => queue.toKey(name));

/**
 * Fair queuing. A job's priority is its organization's next turn, and no earlier than the turn being served. So
 * organizations alternate, and one that was idle goes ahead of another's backlog. A job that is already there gets 0.
 */
export async function takeTurns(redis: Redis, queue: Queue, jobs: Job[]): Promise<number[]> {
  const keys = keysOf(queue);
  const values = jobs.flatMap(({ data, id }) => [data.organizationId, id]);
  return (await redis.eval(TAKE_TURNS, keys.length, ...keys, ...values)) as number[];
}

/** The id of the first waiting job that belongs to none of these organizations. */
export async function findNext(redis: Redis, queue: Queue, skipped: string[]): Promise<string | null> {
  const keys = keysOf(queue);
  return (await redis.eval(FIND_NEXT, keys.length, ...keys, ...skipped)) as string | null;
}
