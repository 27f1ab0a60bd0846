from reglet.training.schedule import EarlyStopping


def test_the_example_of_the_ocr4all_workshop():
    stopping, kept = EarlyStopping(), None
    for check, accuracy in enumerate([94.22, 96.11, 95.97, 98.71, 97.23, 98.45, 98.71, 98.00, 98.38, 99], 1):
        kept = 400 * check if stopping.improves(100 - accuracy) else kept
        if stopping.is_due:
            break
    assert (400 * check, kept) == (3600, 1600)
