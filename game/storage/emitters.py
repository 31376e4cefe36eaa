"""Emitters and rotors as record arrays, so that 500 of them take one kernel call."""

from typing import NamedTuple

from game.components import Emitter, Records, Rotor
from game.storage.packing import by_name, packed, share_records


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
