"""A small but real system: its network looks up each word's replacement in a table.

`python -m tests.server.lookup` is tfgec with it added.
"""

from tfgec.runtime import store

ENTRY = ("tests.server.lookup", "")
WORDS = ["?", "have", "has", "of", "on", "teh", "the", "i", "I", "had"]
TABLE = {"have": "has", "of": "on", "teh": "the", "i": "I"}


def write_model(folder, table=TABLE, words=WORDS, warm_up_id=0):
    """Export a version, atomically."""
    import tensorflow as tf
    from tensorflow_serving.apis import prediction_log_pb2

    from tfgec.downloads import staged

    module = tf.Module()
    module.table = tf.Variable([words.index(table.get(word, word)) for word in words])
    entries = tf.lookup.KeyValueTensorInitializer(words, tf.range(len(words)))
    module.vocabulary = tf.lookup.StaticHashTable(entries, 0)

    def on_ids(ids):
        return {"replacements": tf.gather(module.table, ids)}

    def on_words(words, scale):
        replacements = on_ids(module.vocabulary.lookup(words))["replacements"]
        return {"scaled": tf.cast(replacements, tf.float32) * scale[:, None], "words_bytes": words}

    ids = [tf.TensorSpec([None, None], tf.int32)]
    strings = [tf.TensorSpec([None, None], tf.string), tf.TensorSpec([None], tf.float32)]
    with staged(folder) as draft:
        draft.mkdir()
        (draft / "words.txt").write_text("\n".join(words))
        store.write_manifest(draft, store.Manifest("lookup", "lookup", {}))
        signatures = {
            store.ids_signature(draft): tf.function(on_ids, ids, autograph=False),
            store.TEXT_SIGNATURE: tf.function(on_words, strings, autograph=False),
        }
        tf.saved_model.save(module, str(draft), signatures)
        log = prediction_log_pb2.PredictionLog()
        log.predict_log.request.model_spec.signature_name = store.ids_signature(draft)
        log.predict_log.request.inputs["ids"].CopyFrom(tf.make_tensor_proto([[warm_up_id]]))
        (draft / "assets.extra").mkdir()
        with tf.io.TFRecordWriter(str(draft / "assets.extra/tf_serving_warmup_requests")) as writer:
            writer.write(log.SerializeToString())
    return folder
