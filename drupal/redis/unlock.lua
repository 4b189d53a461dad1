-- Deletes the locks of one holder, among the next keys of a scan: nothing lists them by holder.
-- ARGV: the scan's cursor, the lock id. Returns the next cursor, which is 0 at the end.
local scan = redis.call('scan', ARGV[1], 'match', '*lock:*', 'count', 5000)
for _, key in ipairs(scan[2]) do
  if redis.pcall('get', key) == ARGV[2] then
    redis.call('del', key)
  end
end
return scan[1]
