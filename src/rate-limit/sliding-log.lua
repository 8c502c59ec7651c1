-- Admits requests against an exact sliding window, on Redis's clock.
--
-- KEYS   one log for each caller
-- ARGV   window in ms, quota, and a JSON list of how many requests each caller brings
-- Reply  a JSON list with two numbers for each caller: the quota that was free before these
--        requests, and the ms until the oldest counted request leaves the window
--
-- A log is a string: the number of requests in it, then (time, count) entries, oldest first.
-- That takes a fraction of the memory of a sorted set, and one command to read them all.

local TOTAL, TOTAL_BYTES = '>I4', 4
local ENTRY, ENTRY_BYTES = '>I6I2', 8

local window, quota, wanted = tonumber(ARGV[1]), tonumber(ARGV[2]), cjson.decode(ARGV[3])
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
-- Times are rounded down, so an entry stays for one more ms rather than leave early.
local lifetime = window + 1
local lifetimeText = tostring(lifetime)

local logs = redis.call('MGET', unpack(KEYS))
local reply = {}

for i = 1, #KEYS do
  local log = logs[i] or ''
  local used, first, oldest = 0, TOTAL_BYTES + 1, now
  if log ~= '' then used = struct.unpack(TOTAL, log) end

  while first <= #log do
    local at, count = struct.unpack(ENTRY, log, first)
    if at + lifetime > now then
      oldest = at
      break
    end
    used, first = used - count, first + ENTRY_BYTES
  end

  local free = math.max(quota - used, 0)
  local admitted = math.min(free, wanted[i])
  if admitted > 0 then
    log = struct.pack(TOTAL, used + admitted) .. string.sub(log, first) .. struct.pack(ENTRY, now, admitted)
    redis.call('SET', KEYS[i], log, 'PX', lifetimeText)
  end
  reply[2 * i - 1], reply[2 * i] = free, oldest + lifetime - now
end

return cjson.encode(reply)
