-- Leases a new item of a queue of the Redis module, unless a consumer has been quicker.
-- KEYS: as in claim.lua. ARGV: the id, the holder, and the seconds.
local lease = KEYS[4] .. ARGV[1]
local holder = redis.call('get', lease)
if not holder or holder == 'lapsing' then
  redis.call('setex', lease, ARGV[3], ARGV[2])
  redis.call('del', lease .. ':lapsed')
end
return 1
