"""Image transforms (not built)."""

from mxnet._unbuilt import declare

declare(
    globals(),
    classes="Compose Cast ToTensor Normalize Rotate RandomRotation RandomResizedCrop CropResize CenterCrop Resize "
    "RandomFlipLeftRight RandomFlipTopBottom RandomBrightness RandomContrast RandomSaturation RandomHue "
    "RandomColorJitter RandomLighting RandomApply",
)
