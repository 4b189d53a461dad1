-- Claims the next item of a queue of the Redis module, and leases it in the same step.
-- KEYS: the ready list, the claimed list, the hash of items, the start of each lease's key. ARGV: the lease's
-- seconds, and the Unix time at which it ends.
-- Returns the item's id, or "soon" or "none" if there is no item now.
local ready, claimed, items, lease = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local answer = 'none'

-- The module's own claim sets the lease in a second step. So an item that has none gets 100 ms for that.
for _, id in ipairs(redis.call('lrange', claimed, 0, -1)) do
  local holder = redis.call('get', lease .. id)
  if holder == 'lapsing' then
    answer = 'soon'
  elseif not holder and redis.call('del', lease .. id .. ':lapsed') == 0 then
    redis.call('psetex', lease .. id, 100, 'lapsing')
    redis.call('setex', lease .. id .. ':lapsed', 60, '1')
    answer = 'soon'
  elseif not holder then
    redis.call('lrem', claimed, 0, id)
    redis.call('lpush', ready, id)
  end
end

while true do
  local id = redis.call('rpop', ready)
  if not id then
    return answer
  end
  -- The module's collection can list an id twice, and its release leaves a lease of its own behind.
  if redis.call('hexists', items, id) == 1 then
    redis.call('lrem', claimed, 0, id)
    redis.call('lpush', claimed, id)
    if not string.find(redis.call('get', lease .. id) or '', '^drucron') then
      redis.call('setex', lease .. id, ARGV[1], 'drucron ' .. ARGV[2])
      redis.call('del', lease .. id .. ':lapsed')
      return id
    end
  end
end
