-- Changes an item of a queue of the Redis module in one step, so that a death leaves nothing half done.
-- KEYS: as in claim.lua. ARGV: the id; the seconds that its lease is expected to have left; and the seconds
-- for which to keep it from consumers, or 0 to make it ready, or "delete". Then those two as Unix times.
-- Returns 0 if the item is gone or its lease is not as expected.
local ready, claimed, items, lease = KEYS[1], KEYS[2], KEYS[3], KEYS[4] .. ARGV[1]
local id, expected, change = ARGV[1], tonumber(ARGV[2]), ARGV[3]

-- drucron's own leases name their end. Two readings of any other can differ by two seconds.
local ends = string.match(redis.call('get', lease) or '', '^drucron (%d+)$')
local is_as_expected = ends == ARGV[4] or not ends and math.abs(math.max(redis.call('ttl', lease), 0) - expected) <= 2
if redis.call('hexists', items, id) == 0 or not is_as_expected then
  return 0
end
if change == 'delete' then
  if redis.call('lrem', claimed, 0, id) == 0 then
    redis.call('lrem', ready, 1, id)
  end
  redis.call('hdel', items, id)
  redis.call('del', lease)
elseif change == '0' then
  if redis.call('lrem', claimed, 0, id) > 0 then
    redis.call('lpush', ready, id)
  end
  redis.call('del', lease)
else
  if expected == 0 and redis.call('lrem', ready, 1, id) > 0 then
    redis.call('lpush', claimed, id)
  end
  redis.call('setex', lease, change, 'drucron ' .. ARGV[5])
end
return 1
