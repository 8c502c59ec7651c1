-- Stores an entry, unless its versions have moved: a slow read must not undo an erasure.
--
-- KEYS   the bytes that the name has stored lately, then the entry's counters, root first
-- ARGV   the versions it was read under, its key, its bucket or '', its text, its lifetime in ms,
--        and how many bytes the name may store in one lifetime, or '' for any number
-- Reply  nothing

local MAX_BUCKET_ENTRIES = 16
local KEY_OVERHEAD_BYTES = 100

local versions, key, bucket, entry, lifetime, budget = unpack(ARGV)

local current = redis.call('MGET', unpack(KEYS, 2))
for i = 1, #KEYS - 1 do current[i] = current[i] or '' end
if table.concat(current, '.') ~= versions then return end

if budget ~= '' then
  local bytes = #key + #entry + KEY_OVERHEAD_BYTES
  local used = redis.call('INCRBY', KEYS[1], bytes)
  if used == bytes then redis.call('PEXPIRE', KEYS[1], lifetime) end
  if used > tonumber(budget) then return end
end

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
