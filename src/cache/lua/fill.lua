-- Stores an entry, unless its versions have moved: a slow read must not undo an erasure.
--
-- KEYS   the entry's counters, root first
-- ARGV   the versions it was read under, its key, its bucket or '', its text, its lifetime in ms
-- Reply  nothing

local MAX_BUCKET_ENTRIES = 16

local versions, key, bucket, entry, lifetime = unpack(ARGV)

local current = redis.call('MGET', unpack(KEYS))
for i = 1, #KEYS do current[i] = current[i] or '' end
if table.concat(current, '.') ~= versions then return end

if bucket == '' then
  redis.call('SET', key, entry, 'PX', lifetime)
  return
end

local size = redis.pcall('HLEN', bucket)
if type(size) ~= 'number' or size >= MAX_BUCKET_ENTRIES then
  redis.call('UNLINK', bucket)
  size = 0
end
redis.call('HSET', bucket, key, entry)
if size == 0 then redis.call('PEXPIRE', bucket, lifetime) end
