import numpy as np
from kernel import CubeTest, Kernel, Tensor, c0_of, nz, round_up
from numpy.lib.stride_tricks import sliding_window_view

L1, L0A, L0B = (Tensor(position, "f16") for position in ("A1", "A2", "B2"))


def planes(image, kind):
    return [image[:, :, first : first + c0_of(kind)] for first in range(0, image.shape[2], c0_of(kind))]


def unrolled(image, kind, taps=(1, 1), stride=(1, 1), dilation=(1, 1), margins=(0, 0, 0, 0), value=0):
    left, right, top, bottom = margins
    padded = np.pad(image, ((top, bottom), (left, right), (0, 0)), constant_values=value)
    reach = [(count - 1) * step + 1 for count, step in zip(taps, dilation, strict=True)]
    columns = []
    for plane in planes(padded, kind):
        windows = sliding_window_view(plane, reach, (0, 1))[
            :: stride[0], :: stride[1], :, :: dilation[0], :: dilation[1]
        ]
        columns.append(windows.transpose(0, 1, 3, 4, 2).reshape(windows.shape[0] * windows.shape[1], -1))
    return np.hstack(columns)


def place(kernel, image, kind):
    """Gives the arguments that describe it."""
    src = kernel.in_l1(np.concatenate([plane.ravel() for plane in planes(image, kind)]), kind)
    return {"src": src} | dict(zip(("l1H", "l1W", "channelSize"), image.shape, strict=True))


class Images(CubeTest):
    def test_filters(self):
        shapes = [
            ("f16", 32, (2, 2), (1, 1), (1, 1), (0, 0, 0, 0)),
            ("bf16", 16, (3, 3), (2, 1), (1, 2), (1, 2, 3, 0)),
            ("f32", 16, (2, 3), (1, 3), (2, 1), (2, 0, 1, 1)),
            ("i8", 32, (2, 2), (1, 2), (1, 1), (1, 1, 1, 1)),
            ("i4", 64, (1, 3), (1, 1), (1, 1), (1, 1, 0, 0)),
            # The last plane is narrow.
            ("f16", 4, (3, 3), (1, 1), (1, 1), (1, 1, 1, 1)),
            ("f16", 24, (3, 1), (1, 1), (1, 1), (0, 0, 1, 1)),
            ("i8", 8, (3, 3), (2, 2), (1, 1), (0, 1, 0, 1)),
        ]
        for kind, channels, taps, stride, dilation, margins in shapes:
            with self.subTest(kind=kind, channels=channels):
                image = self.values(7, 9, channels)
                expected = unrolled(image, kind, taps, stride, dilation, margins, 3)
                kernel = Kernel()
                kernel.LoadData3D(
                    dst=Tensor("A2", kind),
                    **place(kernel, image, kind),
                    **dict(zip(("mExtension", "kExtension"), expected.shape, strict=True)),
                    **dict(zip(("filterH", "filterW", "strideH", "strideW"), taps + stride, strict=True)),
                    dilationFilterH=dilation[0],
                    dilationFilterW=dilation[1],
                    padList=margins,
                    padValue=3,
                )
                self.assert_factor(kernel, "A2", kind, expected)

    def test_a_filter_wider_than_255(self):
        image = self.values(1, 290, 4)
        kernel = Kernel()
        window = {"mExtension": 32, "kStartPt": 1008, "kExtension": 28}
        kernel.LoadData3D(dst=L0A, **place(kernel, image, "f16"), filterW=3, filterSizeW=1, **window)
        self.assert_factor(kernel, "A2", "f16", unrolled(image, "f16", (1, 259))[:, 1008:])

    def test_the_registers_describe_the_image(self):
        image = self.values(8, 8, 32)
        whole = unrolled(image, "f16", (3, 2), (1, 2), (2, 1), (1, 0, 2, 1), 7)
        plain = {"filterH": 3, "filterW": 2, "strideW": 2, "dilationFilterH": 2, "keepsRegisters": 1}
        plain |= {"mStartPt": 5, "mExtension": 16, "kStartPt": 80, "kExtension": 48}
        packed = {"extConfig": 5 << 48 | 80 << 32 | 16 << 16 | 48, "filterConfig": 0x02_01_03_02_01_02}
        for form in plain, packed, packed | {"fMatrixCtrl": 1}:
            kernel = Kernel()
            kernel.SetFmatrix(l1H=8, l1W=8, padList=(1, 0, 2, 1), mode=form.get("fMatrixCtrl", 0))
            kernel.SetLoadDataPaddingValue(value=7)
            kernel.LoadData3D(dst=L0A, src=place(kernel, image, "f16")["src"], channelSize=32, **form)
            self.assert_factor(kernel, "A2", "f16", whole[5:21, 80:128])

    def test_nz_matrices(self):
        for kind in "f16", "f32":
            for position, transposes in ("A2", False), ("A2", True), ("B2", False), ("B2", True):
                with self.subTest(kind=kind, position=position, transposes=transposes):
                    matrix = self.values(40, 24)
                    cols = round_up(24, c0_of(kind))
                    kernel = Kernel()
                    image = {"src": kernel.in_l1(nz(matrix, kind), kind), "l1H": 1, "l1W": 48, "channelSize": cols}
                    kernel.LoadData3D(
                        dst=Tensor(position, kind), **image, mExtension=48, kExtension=cols, enTranspose=transposes
                    )
                    if transposes and position == "A2":
                        self.assert_factor(kernel, position, kind, matrix.T, kDirectionAlign=1)
                    else:
                        self.assert_factor(kernel, position, kind, matrix)

    def test_repeats(self):
        image = self.values(1, 96, 96)
        for mode in 0, 1:
            for transposes in False, True:
                with self.subTest(mode=mode, transposes=transposes):
                    kernel = Kernel()
                    kernel.SetLoadDataRepeat(stride=2, times=3, mode=mode)
                    size = (16, 32) if mode == 0 else (32, 16)
                    window = {"mStartPt": 16, "kStartPt": 16, "mExtension": size[0], "kExtension": size[1]}
                    kernel.LoadData3D(dst=L0A, **place(kernel, image, "f16"), **window, enTranspose=transposes)
                    repeated = np.r_[16:32, 48:64, 80:96]
                    expected = image[0][repeated, 16:48] if mode == 0 else image[0][16:48, repeated]
                    self.assert_factor(kernel, "A2", "f16", expected.T if transposes else expected)

    def test_addresses_wrap_at_the_boundary(self):
        lines = self.values(80, 16)
        for resets, expected in (False, np.r_[32:48, 0:32]), (True, np.r_[32:80]):
            kernel = Kernel()
            src = kernel.in_l1(lines, "f16").at(1024)
            kernel.SetLoadDataBoundary(value=1536)
            if resets:
                kernel.InitSocState()
            kernel.LoadData3D(dst=L0A, src=src, l1H=48, l1W=1, channelSize=16, mExtension=48, kExtension=16)
            self.assert_factor(kernel, "A2", "f16", lines[expected])

    def test_only_the_pixels_of_the_window_are_read(self):
        for filled, status in (L1.at(512), 0), (L1.at(480), 1):
            kernel = Kernel()
            kernel.Fill(dst=filled, repeatTimes=1, blockNum=1, unsynced=1)
            kernel.LoadData3D(dst=L0A, src=L1, l1H=1, l1W=32, channelSize=32, mExtension=16, kExtension=32)
            found, findings = kernel.run()
            self.assertEqual((found, "[race]" in findings), (status, bool(status)), findings)

    def test_checks(self):
        def holding(kind, position="A2"):
            return {"dst": Tensor(position, kind), "src": Tensor("A1", kind)}

        error = "error: LoadData"
        self.assert_rules(
            "LoadData3D",
            holding("f16") | {"l1H": 8, "l1W": 8, "channelSize": 64, "mExtension": 16, "kExtension": 32},
            [
                ({"dst": L0B}, {"dst": Tensor("VECIN", "f16")}, f"{error} needs dst in A2 / B2"),
                ({"src": L1.at(32)}, {"src": L1.at(8)}, f"{error} needs src to start at a multiple of 32"),
                (holding("i8"), holding("i8", "B2"), f"{error} is not supported for int8_t in L0B"),
                ({"enTranspose": 1}, holding("u8") | {"enTranspose": 1}, f"{error} is not supported for uint8_t with"),
                ({"strideW": 63}, {"strideW": 64}, f"{error} needs strideW between 1 and 63"),
                ({"strideH": 1}, {"strideH": 0}, f"{error} needs strideH between 1 and 63"),
                ({"dilationFilterW": 255}, {"dilationFilterW": 0}, f"{error} needs dilationFilterW between 1"),
                ({"l1H": 32767, "kExtension": 16}, {"l1H": 32768}, f"{error} needs l1H between 0 and 32767"),
                ({"channelSize": 36}, {"channelSize": 44}, f"{error} needs channelSize to be a multiple of 16 plus"),
                ({"kStartPt": 16}, {"kStartPt": 8}, f"{error} needs kStartPt to be a multiple of 16"),
                ({"kExtension": 20, "channelSize": 20}, {"kExtension": 20}, f"{error} needs kExtension to be a"),
                (holding("f32") | {"mExtension": 7}, {"mExtension": 7}, f"{error} needs mExtension to be a multiple"),
                ({"mStartPt": 63}, {"mStartPt": 64}, f"{error} starts at row 64 and column 0, but the image unrolls"),
                ({"filterW": 8}, {"filterW": 9}, f"{error} starts at row 0 and column 0, but the image unrolls"),
                ({}, {"filterH": 0}, "warning: LoadData does nothing, since filterH is 0"),
                ({}, {"mExtension": 0}, "warning: LoadData does nothing, since mExtension is 0"),
                ({}, {"keepsRegisters": 1}, f"{error} needs a call of SetFmatrix with FMATRIX_LEFT first"),
                ({}, {"mExtension": 65535, "kExtension": 65535}, f"{error} needs the bytes that it loads between"),
            ],
        )
        self.assert_rules(
            "LoadData3D",
            holding("f16") | {"l1H": 8, "l1W": 8, "channelSize": 16, "mExtension": 16, "kExtension": 16},
            [({"src": L1.at(992)}, {"src": L1.at(1024)}, f"{error} needs src to start below the boundary")],
            lambda kernel: kernel.SetLoadDataBoundary(value=1024),
        )
        rule = ({"value": 0}, {"value": 1023}, "error: SetLoadDataBoundary needs a boundaryValue other than 0 between")
        self.assert_rules("SetLoadDataBoundary", {}, [rule])
        rule = ({"mode": 1}, {"mode": 2}, "error: SetLoadDataRepeat needs repeatMode between 0 and 1")
        self.assert_rules("SetLoadDataRepeat", {}, [rule])
