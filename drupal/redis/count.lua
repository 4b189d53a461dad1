-- Counts the items of a queue of the Redis module that a claim would find. KEYS: as in claim.lua.
local count = redis.call('llen', KEYS[1])
for _, id in ipairs(redis.call('lrange', KEYS[2], 0, -1)) do
  count = count + 1 - redis.call('exists', KEYS[4] .. id)
end
return count
