import os
import sys

from tests.toy import ENTRY
from tfgec import registry
from tfgec.cli.main import main

if devices := int(os.environ.get("TOY_DEVICES", 0)):
    import tensorflow as tf

    [cpu] = tf.config.list_physical_devices("CPU")
    tf.config.set_logical_device_configuration(
        cpu, [tf.config.LogicalDeviceConfiguration()] * devices
    )

registry.MODELS["toy"] = ENTRY
sys.exit(main())
