-- Puts a ready item of a queue of the Redis module ahead of all others. KEYS: as in claim.lua. ARGV: its id.
if redis.call('lrem', KEYS[1], 1, ARGV[1]) > 0 then
  redis.call('rpush', KEYS[1], ARGV[1])
end
return 1
