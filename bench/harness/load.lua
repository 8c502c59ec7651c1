-- wrk's script, for one thread. Arguments: method, path, token file (or "-"), tokens to skip,
-- buyers, clicks a buyer, arrivals between one buyer's clicks, seconds.
-- It stops asking when the clicks or the seconds run out, waits for every reply, and prints JSON.
local ffi = require('ffi')
ffi.cdef([[
  typedef struct { long sec, nsec; } timespec;
  int clock_gettime(int clock, timespec *time);
  int usleep(unsigned microseconds);
  int getpid(void);
  int kill(int pid, int signal);
]])
local CLOCK_MONOTONIC, SIGINT = 1, 2
local time = ffi.new('timespec')

local function now()
  ffi.C.clock_gettime(CLOCK_MONOTONIC, time)
  return tonumber(time.sec) + tonumber(time.nsec) / 1e9
end

local requests, statuses = {}, {}
local buyers, clicks, gap, seconds, started
local arrival, click, sent, answered, bodyBytes = 0, 0, 0, 0, 0
local validated, closing = false, false

function init(args)
  buyers, clicks, gap, seconds = tonumber(args[5]), tonumber(args[6]), tonumber(args[7]), tonumber(args[8])
  local head = args[1] .. ' ' .. args[2] .. ' HTTP/1.1\r\nHost: ' .. wrk.host .. '\r\n'
  if args[1] == 'POST' then head = head .. 'Content-Length: 0\r\n' end
  if args[3] == '-' then
    requests[0] = head .. '\r\n'
    return
  end
  local nextToken = io.lines(args[3])
  for _ = 1, tonumber(args[4]) do nextToken() end
  for buyer = 0, buyers - 1 do
    requests[buyer] = head .. 'Authorization: Bearer ' .. nextToken() .. '\r\n\r\n'
  end
end

function request()
  -- wrk asks for one request that it only parses.
  if not validated then
    validated = true
    return requests[0]
  end
  -- Node accepts one connection a turn of its event loop, so under load the last would wait for
  -- seconds and own the 99th percentile. This lets it accept them all first.
  if not started then
    ffi.C.usleep(300000)
    started = now()
  end
  if closing then return '' end

  -- With each new arrival, the buyers who came gap, 2 * gap, ... arrivals earlier click again.
  local buyer = arrival - click * gap
  click = click + 1
  if click == clicks or click * gap > arrival then
    arrival = arrival + 1
    click = math.max(0, math.ceil((arrival - buyers + 1) / gap))
  end
  sent = sent + 1
  closing = sent == buyers * clicks or (sent % 64 == 0 and now() - started >= seconds)
  return requests[buyer]
end

function response(status, _, body)
  statuses[status] = (statuses[status] or 0) + 1
  answered, bodyBytes = answered + 1, bodyBytes + #body
  if not closing or answered < sent then return end

  local counts = {}
  for code, count in pairs(statuses) do counts[#counts + 1] = ('"%d":%d'):format(code, count) end
  outcome = ('"seconds":%f,"requests":%d,"bodyBytes":%d,"statuses":{%s}'):format(
    now() - started, answered, bodyBytes / answered, table.concat(counts, ','))
  wrk.thread:stop()
  ffi.C.kill(ffi.C.getpid(), SIGINT) -- Otherwise wrk sleeps out its whole duration.
end

local thread
function setup(created) thread = created end

function done(summary, latency)
  local errors = summary.errors
  local lost = errors.connect + errors.read + errors.write + errors.timeout
  if not thread:get('outcome') then return end
  print(('{%s,"socketErrors":%d,"p50Ms":%f,"p99Ms":%f}'):format(
    thread:get('outcome'), lost, latency:percentile(50) / 1000, latency:percentile(99) / 1000))
end
