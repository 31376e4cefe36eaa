"""Writes H.264 video with av, which is an optional extra."""

import importlib
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
import pygame

from game.base.errors import InputError
from game.render.camera import Size

FRAME_RATE = 60
_BT_709 = 1  # as FFmpeg numbers it; with no tag, players guess by the picture's size


def require_av() -> None:
    try:
        importlib.import_module("av")
    except ImportError:
        raise InputError(
            'writing MP4 needs the "video" extra, which is not installed: '
            "run `pip install av`, or write a .gif"
        ) from None


def even(size: Size) -> Size:
    """H.264 keeps one colour for each two pixels each way, so an odd side gains a pixel."""
    return size[0] + size[0] % 2, size[1] + size[1] % 2


def write_mp4(file: BinaryIO, pictures: Iterable[pygame.Surface], size: Size) -> None:
    import av

    try:
        with av.open(file, "w", format="mp4") as container:
            # The short look-ahead bounds how many frames the encoder holds.
            options = {"crf": "19", "preset": "veryfast", "rc-lookahead": "8"}
            stream = container.add_stream("h264", FRAME_RATE, options)
            codec = stream.codec_context
            codec.width, codec.height = size
            codec.pix_fmt = "yuv420p"
            codec.colorspace = codec.color_primaries = codec.color_trc = _BT_709
            for picture in pictures:
                pixels = np.frombuffer(pygame.image.tobytes(picture, "BGRA"), np.uint8)
                frame = av.VideoFrame.from_ndarray(pixels.reshape(size[1], size[0], 4), "bgra")
                container.mux(
                    stream.encode(frame.reformat(format="yuv420p", dst_colorspace="ITU709"))
                )
            container.mux(stream.encode(None))
    except av.FFmpegError as error:
        raise InputError(f"the video encoder failed: {error}") from None
