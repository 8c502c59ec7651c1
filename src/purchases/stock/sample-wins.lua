-- Reads a bounded batch of pending wins. They stay pending until a sync brings their rows.
--
-- KEYS   meta, held, byBuyer, pending
-- ARGV   the most to read
-- Reply  a JSON list of wins

local fields, wins = redis.call('HRANDFIELD', KEYS[4], ARGV[1], 'WITHVALUES'), {}
for i = 2, #fields, 2 do wins[i / 2] = fields[i] end
return '[' .. table.concat(wins, ',') .. ']'
