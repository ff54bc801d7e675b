"""A live camera that shows whichever picture it was last given."""

import time

from hardware.camera import Camera


class Mounted(Camera):
    name = "mounted"

    def __init__(self, picture):
        self.picture = picture

    def read(self):
        time.sleep(0.05)
        return self.picture
