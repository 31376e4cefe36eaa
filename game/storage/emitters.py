"""Emitters and rotors as record arrays, so that 500 of them take one kernel call."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.components import Emitter, Floats, Recorded, Records, Rotor
from game.scene.items import Drain
from game.storage.packing import by_name, packed, share_records


@dataclass(eq=False)
class FlowLimit(Recorded):
    """Limits an emitter that has a `supply` or an `amount`."""

    dtype = np.dtype(
        [
            ("amount", np.int64),  # releases in all
            ("held", np.int64),  # droplets that a pump has taken and not yet given
            ("duty", float),  # the share of its rate that the emitter lately gave
            ("emitter", np.int64),  # index of its Emitter
            ("drain", np.int64),  # index of its supply, or −1 while that is off
            ("sharers", np.int64),  # pumps on that drain
            ("rank", np.int64),  # its place among them
            ("pump", bool),
        ],
        align=True,
    )
    supply: str | None = None


class EmitterArrays(NamedTuple):
    emitters: Records
    rotors: Records
    rotor_index: dict[int, int]  # by entity


@packed(Emitter, Rotor)
def emitter_arrays() -> EmitterArrays:
    emitters, rotors = by_name(Emitter), by_name(Rotor)
    emitter_index = {entity: index for index, (entity, _) in enumerate(emitters)}
    rotor_index = {entity: index for index, (entity, _) in enumerate(rotors)}
    emitter_records = share_records([emitter for _, emitter in emitters], Emitter.dtype)
    rotor_records = share_records([rotor for _, rotor in rotors], Rotor.dtype)
    emitter_records["rotor"] = [rotor_index.get(entity, -1) for entity in emitter_index]
    rotor_records["emitter"] = [emitter_index.get(entity, -1) for entity in rotor_index]
    return EmitterArrays(emitter_records, rotor_records, rotor_index)


@packed(Emitter, FlowLimit, Drain)
def meter_records() -> Records:
    meters = by_name(FlowLimit)
    records = share_records([meter for _, meter in meters], FlowLimit.dtype)
    emitters = {entity: index for index, (entity, _) in enumerate(by_name(Emitter))}
    drains = {drain.name: index for index, (_, drain) in enumerate(by_name(Drain)) if drain.on}
    records["emitter"] = [emitters[entity] for entity, _ in meters]
    records["drain"] = [drains.get(meter.supply or "", -1) for _, meter in meters]
    sharers: Counter[int] = Counter()
    for record in records:
        record["rank"] = sharers[record["drain"]]
        sharers[record["drain"]] += 1
    records["sharers"] = [sharers[drain] for drain in records["drain"]]
    return records


def duties() -> Floats:
    """For each emitter, the share of its rate that it lately gave."""
    shares, meters = np.ones(len(emitter_arrays().emitters)), meter_records()
    if len(meters):
        shares[meters["emitter"]] = meters["duty"]
    return shares
