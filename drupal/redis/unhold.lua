-- Makes the items that hold.lua has leased to a holder ready, the oldest first, and returns how many.
-- KEYS: as in claim.lua. ARGV: the holder, and 1 to stop after one item.
local ready, claimed, lease = KEYS[1], KEYS[2], KEYS[4]
local ids, freed = redis.call('lrange', claimed, 0, -1), 0
for at = #ids, 1, -1 do
  if redis.call('get', lease .. ids[at]) == ARGV[1] then
    redis.call('lrem', claimed, -1, ids[at])
    redis.call('lpush', ready, ids[at])
    redis.call('del', lease .. ids[at])
    freed = freed + 1
    if ARGV[2] == '1' then
      break
    end
  end
end
return freed
