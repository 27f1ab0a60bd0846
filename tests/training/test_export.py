import pytest

torch = pytest.importorskip("torch")

from reglet.training.layout_net import LayoutNet  # noqa: E402
from reglet.training.recogniser_net import RecogniserNet  # noqa: E402
from reglet.training.streamlining import streamlined  # noqa: E402


@pytest.mark.parametrize(
    ("make", "sizes"),
    [
        (lambda: RecogniserNet(9, channels=16, blocks=1), [(40, width) for width in range(8, 17)]),
        (LayoutNet, [(32, 64)]),
    ],
)
def test_a_streamlined_network_computes_the_same(make, sizes):
    torch.manual_seed(0)
    network = make()
    network(torch.rand(2, 1, *sizes[-1]) * 9)  # Gives the batch norms something to undo.
    faster = streamlined(network.eval())
    for size in sizes:
        picture = torch.rand(1, 1, *size)
        torch.testing.assert_close(faster(picture), network(picture))
