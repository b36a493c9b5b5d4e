-- The watchman's state machine. Lazzi keeps the name of the state, and calls this again when
-- something that it read has changed, when a goal has ended, or at the time that it asked for.

local function dog_here()
    local here = value("at", self)
    for _, thing in ipairs(find("at", nil, here)) do
        if is_a(thing, dog) then
            return thing
        end
    end
end

local states = {}

function states.dozing()
    if dog_here() then
        return "watching"
    end
end

-- He gives a dog two seconds to leave.
function states.watching(seconds)
    if not dog_here() then
        return "dozing"
    elseif seconds >= 2 then
        return "shooing"
    end
    wake(2 - seconds)
end

function states.shooing(_, result)
    local stray = dog_here()
    if not stray or result then
        return "watching"
    end
    perform("shoo", stray)
end

function keep_watch(state, seconds, result)
    if not state then
        return "dozing"
    end
    return states[state](seconds, result)
end
