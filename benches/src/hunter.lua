-- The hunter of plans/hunter.plan as a coroutine. Scheduling and counting stay in Lua too, which
-- is the quickest way to drive it: the host makes one call a tick.

---@class Mind
---@field visible boolean
---@field in_reach boolean
---@field arrived boolean
---@field room integer

local yield, resume = coroutine.yield, coroutine.resume
local QUARRY = 9
local ROOM_AFTER = { 2, 3, 4, 1 }

---@type thread[]
local hunters = {}

-- Yields an action (1 chase, 2 kill, 3 patrol, 4 move) and its argument.
---@async
---@param mind Mind
local function hunt(mind)
  yield()
  while true do
    local here = mind.room
    local there = ROOM_AFTER[here]
    repeat
      local over
      if not mind.visible then
        yield(3, here)
      end
      if mind.visible then
        yield(1, QUARRY)
        over = mind.in_reach
        if over then
          yield(2, QUARRY)
        end
      else
        yield(4, there)
        over = mind.arrived
      end
    until over
  end
end

---@param room integer
---@return Mind
local function spawn(room)
  local mind = { visible = false, in_reach = false, arrived = false, room = room }
  local hunter = coroutine.create(hunt)
  resume(hunter, mind)
  hunters[#hunters + 1] = hunter
  return mind
end

---@return integer, integer, integer, integer
local function tick()
  local counts = { 0, 0, 0, 0 }
  for number = 1, #hunters do
    local _, action = resume(hunters[number])
    counts[action] = counts[action] + 1
  end
  return counts[1], counts[2], counts[3], counts[4]
end

return spawn, tick
